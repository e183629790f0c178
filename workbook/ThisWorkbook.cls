Option Explicit

' Puts the help into the function wizard. The formulas work without it, so a failure is ignored.
Private Sub Workbook_Open()
    Dim wasSaved As Boolean
    wasSaved = Me.Saved
    On Error Resume Next
    LogRegDescribeFunctions
    If Err.Number <> 0 And Me.IsAddin Then
        ' Excel may refuse to describe a hidden workbook's functions.
        Me.IsAddin = False
        LogRegDescribeFunctions
        Me.IsAddin = True
    End If
    Me.Saved = wasSaved
End Sub
